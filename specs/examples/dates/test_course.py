import pytest
from dates import days_in, is_leap


@pytest.mark.parametrize(("year", "answer"), [(2024, True), (2026, False), (1900, False), (2000, True)])
def test_leap_years(year, answer):
    assert is_leap(year) == answer


def test_days_of_each_month():
    assert [days_in(month, 2025) for month in range(1, 13)] == [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
    assert days_in(2, 2024) == 29


@pytest.mark.parametrize("month", [0, 13, -1])
def test_days_of_no_month(month):
    with pytest.raises(ValueError):
        days_in(month, 2025)
