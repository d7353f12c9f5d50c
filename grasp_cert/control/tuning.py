"""Every tuned constant that shapes the gate's motion, with its unit and its reason.

What a user may need to change is a setting instead; see core/gate_settings.py.
"""

# Any motion

LONGEST_STEP = 0.02  # s; a late tick does not earn a larger step
USUAL_STEPS = 3  # ticks running that must be late, for the loop to count as a slow one
SLOWEST_LOOP = 0.1  # s; the longest step that such a loop takes
STILL = 1e-6  # flexion; a smaller step is rounding
SETTLE_TIME = 0.15  # s that the fingers take to catch up with their last command
TOUCH = 0.1  # N; a finger that presses less is free
LIGHT_TOUCH = 0.05  # share of the grip force that takes its place, where that is less
FREE_CLOSING = 0.5  # share of max_speed; any faster, a finger trails by more than the latency
SAME_GOAL = 0.02  # flexion by which a streamed goal may waver and still be the same one

# Delay

SERVO_LAG = (
    0.03  # s that a hand of stated stiffness adds to the loop: a servo's frame, and settling
)
GOAL_LATENCY = 0.4  # s for a gripper's own driver to act on a goal, unless `latency` is stated
DELAY_MEMORY = 0.3  # s of motion over which a long delay is forgotten
LONGEST_DELAY = 1.0  # s, as for the setting `latency`
LONGEST_LOG = 4000  # commands that are remembered: two such delays at 2 kHz

# Closing

OWN_SHARE = 0.5  # of the force that a finger lacks; the opposing finger supplies the rest
CREEP = 0.03  # share of the grip force; the least that a finger aims to add, to pass a deadband
OVERSHOOT = 0.15  # share of the grip force; a finger that lands harder backs off
UNOPPOSED = 1.25  # times the grip force, on one finger alone; an unsensed one must be pushing
UNDER_A_CAP = 0.8  # share of a request's own force limit that its grip may aim for
SEATING_TIME = 0.6  # s; long enough for the seating squeeze to reach its depth and settle

# Closing where no stiffness is stated

TRANSPORT = 0.04  # s from contacts to command and back, unless the loop shows it to be less
LEAST_TRANSPORT = 0.01  # s that is assumed, if a stated latency leaves less beside the lag
GUARDED_SPEED = 1.5  # 1/s; the most that `close_speed` is raised to by default
STRIKE = 0.8  # share of the crush limit with which a finger may meet the stiffest object
TURN_TIME = 0.15  # s for which coupled jaws wait at their first touch, while the object turns flat
ARRIVED = 0.002  # flexion from its end, within which a finger has closed
STROKE_SPARE = 1.5  # times its stroke's time, after which a finger driven by effort has missed
PUSH_GROWTH = 1.4  # times, each time that a push has not moved the object to the other fingers
HARDEST_PUSH = 0.5  # share of the crush limit
FEEL_FAST = 0.005  # s; the shorter time constant of the force's trend
FEEL_SLOW = 0.015  # s; the longer one, which also smooths it
STEP_TIME = 0.04  # s for contacts to settle after each step of the squeeze
STEP_LAGS = 0.25  # share of the free finger's lag that is added; a pressing one answers sooner
STEP_SHARE = 0.8  # of the lacking force that each step aims to add
GOOD_ENOUGH = 0.08  # share of the grip force; a smaller error earns no step, which stops hunting
CLOSE_ENOUGH = 0.15  # share of it within which the grip must stay, for the grasp to end
UNSTEADY = 3.0  # times as much as a steady moment counts for; one rattle does not start it anew
LONGEST_WAIT = 0.6  # s for a warning to pass, once the grip is reached
SOFTENING = 0.4  # share of the estimate that is kept after a step which brought no force
SOFTEST = 0.002  # share of the stiffness on the stiffest object; a sponge has about this much
STIFFEST = 4.0  # times that stiffness, for a contact near the knuckle

# Holding

LEAST_SCALE = 1.1  # times the present grip, on a warning that the load factor does not explain
LARGEST_SCALE = 3.0  # times the present grip; one wild load factor cannot ask for more
PUSHING = 0.001  # m further in than another finger, at which one is only pushing the object along
MOST_RISE = 1.2  # times the load, by which it is expected to grow in that time; a step soon ends
UNPROVED = 1.4  # load factor above which a proof of friction is only late
RELAX_BELOW = 0.99  # share of the target load factor that the highest recent one must be under
RELAX_DELAY = 0.4  # s for which a load is remembered; with the latency, that spans a 2 Hz swing

# Finding the friction

RISE_STEP = 0.04  # share of the grip, or of the load, by which the load must rise beyond noise
RISE_PATIENCE = 2.0  # times the last step's time, after which the load has stopped rising
LEAST_STAND, LONGEST_STAND = 0.025, 0.25  # s; the limits on that time

# Knowing the grip

CONFIRM_TIME = 0.04  # s of evidence before an empty hand counts as anything else
BLOCKED = (
    0.33  # share of the crush limit, by joints or efforts, that friction and weight cannot explain
)
LOSS_TIME = 0.15  # s of evidence that ends a hold; contacts of a rattling object return sooner
SLACK = 0.5  # share of a finger's force that is left when the object has gone

# Keeping within the limits

USABLE = 0.96  # share of each limit that commands may use; the rest is for deadband and noise
SUDDEN = 2.0  # times its steady force that a sudden step may peak at; a goal has time to allow it
BACK_OFF_ABOVE = 0.98  # share of a limit at which the grip loosens, if the reserve allows
NOISE_ROOM = 2.5  # standard deviations of a noisy force that count as a peak yet to come
PEAK_MEMORY = 1.0  # s that a peak force counts for, because sliding contacts rattle

# Leaving room for the load

SHARE_SMOOTHING = 0.02  # s, against noise in the fingers' forces
SHARE_SETTLING = 0.2  # s after closing in which the fingers' resting shares are learnt
SHARE_DRIFT = 10.0  # s over which those follow a lasting change
FAILURE_FACTOR = 2.2  # load factor up to which the load may grow, counting the tightening to come
LEAST_GROWTH = 0.7  # share by which the load may grow even near failure
LEAST_FACTOR = 0.25  # load factor below which a finger's extra force is mostly noise
RISE_HORIZON = 0.15  # s for which a finger that the load presses ever harder is taken to go on so
RISE_FAST = 0.008  # s; the shorter time constant of that rise
RISE_SLOW = 0.03  # s; the longer one

# An object that gives

UNDER_BEARABLE = 0.9  # share of the force that a damaged object bears, to which the grip backs off
