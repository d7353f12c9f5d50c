# The manual's site. `make docs` builds it into site/, and `.venv/bin/mkdocs serve` shows it.
site_name: grasp_cert
site_description: A ROS 2 grasp controller that checks each grip before it commits
use_directory_urls: false # so that links also work in a site opened from disk

exclude_docs: |
  *.py
  __pycache__/

# `make docs` builds with --strict, which turns each of these warnings into a failure.
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false # the system's fonts, and none from the network
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - search.highlight
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
    - media: "(prefers-color-scheme: dark)"
      scheme: slate

extra_css: [site.css]

markdown_extensions:
  - admonition
  - toc:
      permalink: true
  - pymdownx.highlight
  - pymdownx.superfences:
      custom_fences:
        - name: mermaid
          class: mermaid
          format: !!python/name:pymdownx.superfences.fence_code_format

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: google
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_symbol_type_heading: true
            show_source: false
            show_bases: false
            members_order: source
            filters: ["!^_"]
            merge_init_into_class: true
            separate_signature: true
            show_signature_annotations: true

watch: [grasp_cert]

nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - How-to guides:
      - how-to/install.md
      - how-to/watch.md
      - how-to/subscribe.md
      - how-to/own-loop.md
      - how-to/record.md
      - how-to/check-a-grasp.md
      - how-to/fragile-objects.md
      - how-to/your-gripper.md
      - how-to/real-grippers.md
      - how-to/sensors.md
      - how-to/servo-hand.md
      - how-to/bus-servos.md
      - how-to/teleop.md
      - how-to/two-machines.md
  - Explanation:
      - explanation/overview.md
      - explanation/certificate.md
      - explanation/gate.md
      - explanation/sensing.md
      - explanation/current.md
      - explanation/damage.md
      - explanation/roll.md
      - explanation/simulation.md
      - explanation/emulation.md
      - explanation/network.md
  - Reference:
      - reference/commands.md
      - reference/topics.md
      - reference/certificate.md
      - reference/parameters.md
      - reference/python.md
      - reference/scene-file.md
      - reference/hand-file.md
      - reference/grasp-file.md
      - reference/recordings.md
      - reference/protocol.md
      - reference/glossary.md
  - Evidence:
      - evidence.md
      - paper/report.md
  - Contributing: contributing.md
