"""Choosing and running the benchmark that suits a device."""

from ..routes import Route, Simulated, SimulatedFpga
from ..toolchain.build import Build
from . import fpga, host, report
from .report import Summary
from .run import Plan, bench_device, bench_library


def bench(route: Route, plan: Plan) -> Summary:
    """Our own targets are measured from inside, unless the options ask for them as devices."""
    as_device = plan.functions or plan.timing
    match route:
        case SimulatedFpga(jtag=False) if not as_device:
            return fpga.summary(plan)
        case Simulated(build) if route.allows_direct_calls:
            return report.summary(bench_library(build, plan), plan)
        case Simulated(build, None) if not (as_device or build.cpu) and build == Build(
            build.target
        ):
            return host.summary(plan)
    with route.open(stack=True) as device:
        return report.summary([bench_device(device, plan, route.firmware)], plan)
