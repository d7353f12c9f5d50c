"""Every tuned constant between raw readings and contacts, with its unit and its reason."""

# Values that cannot be right

PULL_TOLERANCE = 0.5  # N; a pad that pulls harder than this has its signs wrong
LARGEST_MU = 10.0  # no material has more; a larger μ is probably a percentage
WIDEST_GRASP = 16.0  # torque lengths from contact to contact: about 1 m at the default
DEPTH_ROUNDING = 1e-5  # m by which a depth may be negative

# Gathering points into patches

SAME_PATCH = 0.85  # cosine between normals of one patch: 32°, so that a curved pad stays whole
ONE_TOUCH = 2.6  # pitches from the most loaded taxel, within which a skin feels the same touch
OTHER_SIDE = -0.5  # cosine below which a taxel, however near, is on the other side of its link
FEW_POINTS = 8  # a simulator's flat pad has up to this many, and they are left as they are
LIGHT_SHARE = 0.1  # of a pad's force on points under min_force, above which it is gathered

# Tare and noise

TARE_TIME = 0.5  # s that the hand must be open and still; 30 samples at 60 Hz
TARE_PERIOD = 0.01  # s between the samples that are kept for it, which bounds their memory
TARE_SAMPLES = 4  # fewer say nothing of the noise
STEADY_FORCE = 0.02  # N by which a resting reading may change in that time, beside its noise
SIGNIFICANT = 5.0  # standard deviations; noise passes this once in 60,000 three-axis readings
NEIGHBOURS = 1.5  # times the gap to the nearest taxel; it takes in the diagonal ones
ERROR_SIGMAS = 3.0  # standard deviations of the summed noise that are passed on as force_error
UNTURNED = 0.99  # cosine between normals, above which a shear offset still points the same way
STUCK_TIME = 0.25  # s without a change in a channel that was noisy at rest
STUCK_SAMPLES = 12  # the same, for slow sensors; real skins repeat a frame or two
STUCK_CHANCE = 1e-9  # that a sound axis repeats itself for as long as it takes to be called stuck
LIVELY = 0.5  # chance of a repeat at rest, above which an axis is too quiet to be watched
HARMLESS_REPEATS = 2  # of one stamped reading, as a relay or a fast loop may make
