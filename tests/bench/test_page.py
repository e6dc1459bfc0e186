from reports.pages import NAME, Page

from pymukummer.analysis.published import PUBLISHED, Cost, Figures
from pymukummer.targets.bench.page import bench_page
from pymukummer.targets.diagnosis.timing import Sample, Timing


def test_a_timing_within_the_noise_is_not_shown_as_a_pass():
    noisy = Timing("sign", (Sample("zero", 7), Sample("ones", 9)), noise=5)
    page = bench_page({}, [Figures("it", "measured", {})], [noisy])
    assert "TIMING UNDECIDED: sign" in page and 'passed"' not in page


def test_the_benchmark_page():
    ours = Figures(NAME, "modelled", {"sign": Cost(2_000_000, 900), "verify": Cost(None)}, 1234)
    level = Timing("sign", (Sample("zero", 7), Sample(NAME, 7)), traced=True)
    leaky = Timing("keygen", (Sample("zero", 7), Sample("ones", 19)), True, "ladder+0x12")
    page = Page(bench_page({"Device": NAME}, [ours, *PUBLISHED["m0"]], [level, leaky]))
    assert "script" not in page.tags and page.tags.count("circle") == 4
    assert "TIMING LEAK: keygen." in page.text and '"ones" takes 12 cycles more' in page.text
    for text in ("2,865,351", "1,360", "1,234", "same cycles and instructions", "ladder+0x12"):
        assert text in page.text
