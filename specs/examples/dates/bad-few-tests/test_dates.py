# No test has a bad month, and one test is wrong.
from dates import *

def test_1900():
    assert not is_leap(1900)

def test_june():
    assert days_in(6, 2025) == 31
