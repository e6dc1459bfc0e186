import pytest

from pymukummer import formulas
from pymukummer.analysis.predict import our_prices
from tools.generate import prices


@pytest.mark.parametrize("cpu", prices.CPUS)
def test_predictions_use_the_current_cycles_of_our_assembly(cpu):
    price = our_prices()[cpu]
    assert price == pytest.approx(prices.measured(cpu), rel=0.05), "run `make generate-prices`"
    assert formulas.predict(formulas.unwrap)[cpu] == 4 * price["field_mul"]
