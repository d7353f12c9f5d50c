"""Every tuned constant that shapes the verdict, with its unit and its reason.

What a user may need to change is a setting instead; see core/certificate_settings.py.
"""

# Reading a cloud

PULL_TOLERANCE = 0.5  # N; a contact that pulls harder than this has its signs wrong
FLAT_PALM = 0.99  # cosine between a palm's normals, above which it cannot squeeze against itself
SAME_PAD = 0.7  # cosine between unlabelled normals that count as one finger: about 45°
OUTSIDE_CONES = 1.15  # Σ|f_t| / Σ μ f_n that neither 5% noise nor a slightly higher μ explains

# The load's trend

TREND_FAST = 0.008  # s; short enough to follow a 0.25 s ramp
TREND_SLOW = 0.03  # s; long enough that 5% force noise does not read as a rising load
TREND_LIMIT = 2.0  # load factor beyond which a cloud says nothing more about the trend

# The hand's statics

LOAD_SMOOTHING = 0.012  # s; unsmoothed, noise along a weak direction reads as load
FACTOR_SMOOTHING = 0.006  # s; the same for noise in the joint angles
SMOOTHING_MAY_HIDE = 0.15  # load factor; more than this, for two clouds running, is a real jolt
JOINT_GIVE = 0.001  # N m that a joint's springs take up as its finger shifts a little
LEVER_CHANGE = 0.05  # share by which a hinge's load changes with that shift
NORMAL_CAP = 2.0  # times the present normal forces; wedging cannot be trusted further

# Finger travel

PRYING_SPEEDS_UP = 1.5  # times; prying accelerates over the warning time
TRAVEL_HORIZON = 0.1  # s ahead at which load and travel are compared, to report the worse rate
SAME_LOAD = 0.06  # share of the grip within which the load counts as back at its resting value
FORGETTING = 0.5  # s over which a shift that outlasts its load becomes the new rest position
FIRM_FOR_TRAVEL = 0.5  # share of the mean normal force; a lighter contact may drift harmlessly

# Learning friction

SLIDING = 0.005  # m/s; slower is creep
ALONG_FRICTION = 0.8  # cosine between a pad's motion and its drag, above which it slides
FIRM_FOR_FRICTION = 0.25  # share of the mean normal force; a lighter contact is mostly noise
WHOLE_GRASP = 0.9  # share of the normal force on sliding contacts at which the object itself moves
EVIDENCE = 0.012  # s of unbroken sliding; less may be one bad sample
LOWEST_FRICTION = 0.2  # share of the stated μ; below it the reading is more likely wrong
SETTLED = 0.05  # s without sliding, after which the grasp is formed
LASTING_SLIDE = 0.1  # s of unbroken sliding that is remembered even before then
EXPLAINED = 0.7  # load factor, at the friction shown, from which the load can be a slide's cause

# Strain inside the object

HELD_POSITION = 1e-4  # m/s; slower squeezing counts as a held position
