"""Which bases a template touches."""

from sim.core.kernels.decorator import inline_kernel
from sim.tabletop.geometry import within
from sim.tabletop.sight import BASE_RADIUS


@inline_kernel
def under_blast(dx: float, dy: float, diameter: float) -> bool:
    """For a base (dx, dy) from the template's centre."""
    return within(dx, dy, diameter / 2 + BASE_RADIUS)


@inline_kernel
def under_flame(dx: float, dy: float, aim_x: float, aim_y: float, long: float, wide: float) -> bool:
    """For a base (dx, dy) from the tip of a cone that points along the unit vector `aim`."""
    along, aside = dx * aim_x + dy * aim_y, abs(dx * aim_y - dy * aim_x)
    return 0 <= along <= long + BASE_RADIUS and aside <= along / long * wide / 2 + BASE_RADIUS
