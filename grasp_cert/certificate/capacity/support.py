"""A hand that presses its object onto a table. That part of its effort holds nothing up.

Let H be the hand's wrench on the object, and S the surroundings'. Were they to give way, the hand
would have to supply H + S. If that is a load which they bear, such as the weight on a table, the
load is taken as H + α S, with the α from 0 to 1 that makes it least. Pushing against a wall, which
bears none of the weight, counts in full. The table's friction also lets one jaw press harder than
the other, which no tighter grip would mend, so that difference is no load either.
"""

from grasp_cert.certificate.survey import Survey, contact_wrench
from grasp_cert.certificate.tuning import Tuning
from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats
from grasp_cert.jit.compile import helper
from grasp_cert.jit.vectors import (
    ZERO,
    Vector,
    dot3,
    dot6,
    norm3,
    plus3,
    plus6,
    store3,
    store6,
    vector_at,
    wrench_at,
)
from grasp_cert.sensing.rows import normal_force


@helper
def discount_support(survey: Survey, table: Floats, length: float, tuning: Tuning) -> bool:
    """Take what only presses on a support out of `survey.net`. True if the hand presses it so."""
    support = ZERO
    pressing = (0.0, 0.0, 0.0)
    for index in range(len(table)):
        row = table[index]
        if row[column.FINGER] == column.ENVIRONMENT:
            support = plus6(support, 1.0, contact_wrench(row, vector_at(survey.origin, 0), length))
            pressing = plus3(pressing, normal_force(row), vector_at(row, column.NORMAL))
    borne = plus3(vector_at(survey.net, 0), 1.0, (support[0], support[1], support[2]))
    if dot3(borne, pressing) <= tuning.aligned * norm3(borne) * norm3(pressing):
        return False
    # A support that bears most of the load has the friction to offset the jaws.
    if survey.totals.contacts and norm3(pressing) > norm3(borne) / 2:
        normal = _hardest_normal(survey, table)
        if abs(dot3(normal, pressing)) < tuning.aligned * norm3(pressing):
            taken = dot3((support[0], support[1], support[2]), normal)
            support = plus6(support, -taken, normal + (0.0, 0.0, 0.0))
            store3(survey.net, 0, plus3(vector_at(survey.net, 0), taken, normal))
    overlap = dot6(survey.net, support)
    if overlap < 0:
        share = min(-overlap / dot6(support, support), 1.0)
        store6(survey.net, plus6(wrench_at(survey.net), share, support))
    return norm3(pressing) > tuning.rests * norm3(borne)


@helper
def _hardest_normal(survey: Survey, table: Floats) -> Vector:
    hardest = table[survey.rows[0]]
    for contact in range(survey.totals.contacts):
        if normal_force(table[survey.rows[contact]]) > normal_force(hardest):
            hardest = table[survey.rows[contact]]
    return vector_at(hardest, column.NORMAL)
