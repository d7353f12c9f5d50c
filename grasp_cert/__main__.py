"""`python -m grasp_cert` is `grasp-cert`."""

from grasp_cert.cli.main import main

if __name__ == "__main__":
    main()
