"""The tuned values that shape the verdict, each with its unit and its reason.

They are data, so they can be swept without compiling anything; `make bench ARGS=rules` does that.
What a user may need to change is a setting instead; see core/certificate_settings.py.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # Smoothing. A rate of change is taken between two neighbours among these time constants, in s.
    instant: float = 0.0025  # a grasp can snap open in 30 ms
    quick: float = 0.006  # short enough to follow a 0.25 s ramp
    steady: float = 0.02  # long enough that such a ramp stands out from 5% of noise
    slow: float = 0.08
    sure: float = 3.75  # standard errors by which a sign must stand out from the noise
    likely: float = 2.0  # the same, for a sign that does no harm when it is wrong

    # Reading a cloud
    flat_palm: float = 0.99  # cosine between a palm's normals, above which it cannot squeeze itself
    aligned: float = 0.7  # cosine above which two directions count as the same: about 45°
    dropout: float = 0.15  # s without a contact, through which what was learnt of a grasp is kept
    outside_cones: float = 1.15  # Σ|f_t| / Σ μ f_n that neither noise nor a higher μ explains
    rests: float = 1.2  # times the load; a support that bears more is being pressed on by the hand

    # The load's trend
    rise_samples: float = 11.0  # sample periods added to `warning_time`; slow sensors are late too
    slowest_period: float = 0.035  # s; a longer time between samples stretches no horizon further
    trend_limit: float = 2.0  # load factor beyond which a cloud says nothing more about the trend

    # The hand's statics
    load_smoothing: float = 0.012  # s; unsmoothed, noise along a weak direction reads as load
    smoothing_may_hide: float = 0.15  # load factor; more, for two clouds running, is a real jolt
    noise_may_hide: float = 80.0  # times the grip's relative noise; a higher peak is real at once
    joint_give: float = 0.001  # N m that a joint's springs take up as its finger shifts a little
    lever_change: float = 0.05  # share by which a hinge's load changes with that shift
    normal_cap: float = 2.0  # times the present normal forces; wedging cannot be trusted further

    # Displacement
    furthest_point: float = 1.1  # times the points' mean displacement
    softest: float = 0.03  # least load, as a share of the grip, that moves a finger by max_travel
    idle: float = 0.25  # share of max_travel; a sudden move so far, with no load, is a new rest
    settling: float = 0.5  # s after which a load is back for good, and a move is no longer sudden
    wedging: float = 4.0  # N of grip for each N of load; a larger change is the hand's own doing
    regrip: float = 0.15  # share of the grip by which it may change in any case, for noise
    command_lag: float = 0.1  # s for which a command goes on moving the fingers

    # Speed. The horizons were fitted together, on the trials' tuning seeds.
    common_speed: float = 0.35  # weight of the points' common motion, which is mostly elastic
    points_sigmas: float = 0.75  # standard errors that are taken off their speed
    points_horizon: float = 0.4  # s; without joints, this motion is the only sign of prying
    points_horizon_with_joints: float = 0.12  # s; the statics already tell most of it
    points_samples: float = 6.5  # sample periods added to either
    joints_samples: float = 13.0  # sample periods; the joints' horizon

    # Friction
    evidence: float = 0.025  # s for which the forces must show something, for it to be learnt
    pressure_exponent: float = 0.2  # μ may fall as N^-0.2 under a tighter grip, as rubber's does
    sliding: float = 0.005  # m/s; slower is creep
    least_slide: float = 4e-4  # m; jitter or a wobble moves a pad less than this
    whole_grasp: float = 0.9  # share of the normal force that slides when the object itself does
    lowest_friction: float = 0.2  # share of the stated μ; a lower reading is more likely wrong
    explained: float = 0.75  # least share of a friction that can still account for a slide

    # Sliding seen in the forces alone; rates and drops are those of logarithms
    lock_rate: float = 0.1  # 1/s; a slower change in the normal force may be relaxation or drift
    locked: float = 0.1  # share of that change by which the ratio may stray; stuck, by all of it
    abrupt: float = 4.0  # times the ratio's fastest rise; a vibration falls no faster than it rises
    rise_memory: float = 1.0  # s for which that rise counts
    least_drop: float = 0.08  # kinetic friction is lower than static by at least this much
    most_drop: float = 0.5  # a larger fall is the load going away

    # An object that gives
    held_position: float = 1e-4  # m/s; slower squeezing counts as a held position
    onset: float = 0.00025  # m of closure with no more force that is no longer a contact settling
    softened: float = 0.25  # share of its stiffness so far; a viscoelastic object keeps more
    known_stiffness: float = 0.4  # N of squeeze over which that stiffness is first measured
    creep_speed: float = 0.001  # m/s; slower closure is creep
    slowed: float = 0.8  # share of the speed at which it last pushed back harder, likewise
    relaxed: float = 0.02  # share of the force; a larger fall is relaxation or a crack
    cracking: float = 2.0  # times that speed, which tells the crack
    closure_sigmas: float = 3.0  # of the closure's noise, added to the onset
    force_sigmas: float = 6.0  # of the force's noise, that a sound object gains over the onset
    damage_samples: float = 2.0  # readings over which closure and force are smoothed
    near_slip: float = 0.9  # share of the friction in use, above which closure may be a slide
    borne: float = 0.92  # share of the force at which it gave, that the object is trusted with
