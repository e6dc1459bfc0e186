"""Choosing and running the benchmark that suits a device."""

from collections.abc import Iterator, Sequence

from pymukummer.errors import InputError

from ..devices.elf import ElfDevice
from ..routes import Elf, Route, Simulated, SimulatedFpga
from ..toolchain.boards import CPUS
from ..toolchain.build import PROFILES, Build, Image
from . import fpga, host, report
from .library import libraries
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
    with route.open(stack=True, names=plan.names) as device:
        return report.summary([bench_device(device, plan, route.firmware)], plan)


def emulated(
    route: Route,
    names: Sequence[str] | None,
    usual: Sequence[str],
    option: str,
    profiles: Sequence[str] = PROFILES,
) -> Iterator[tuple[ElfDevice, Image | None, Sequence[str] | None]]:
    """The ELFs for an option that looks inside an emulator, each with its share of the names.

    Our library takes the `usual` names if none are given, and `profiles` if its build names none.
    """
    if isinstance(route, Simulated) and route.allows_direct_calls:
        for build in route.build.in_each_profile(profiles):
            image = build.compile()
            for device, share in libraries(image, names or usual):
                yield device, image, share
    elif isinstance(route, Elf):
        with route.open(names=names) as opened:
            yield opened, None, names
    else:
        raise InputError(f"{option} needs an emulator: give {', '.join(CPUS)}, or --elf and --map")
