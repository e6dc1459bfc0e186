import pytest

from pymukummer.errors import InputError
from pymukummer.targets import remote


def test_a_remote_device_answers_by_name():
    with remote.simulated("host") as device:
        two, three = (n.to_bytes(16, "little") for n in (2, 3))
        assert device.call("field_mul", b=two, a=three) == {"r": (6).to_bytes(16, "little")}
        assert device.call("dh_exchange", secret=bytes(32), point=bytes(48)) is None
        with pytest.raises(InputError, match="takes a, b"):
            device.call("field_mul", a=two)
        with pytest.raises(InputError, match="at most 65537 bytes"):
            device.call("shake128", message=bytes(65538))
