import unittest

from dates import days_in, is_leap


class DatesTest(unittest.TestCase):
    def test_centuries(self):
        self.assertFalse(is_leap(1900))
        self.assertTrue(is_leap(2000))

    def test_months_out_of_range(self):
        for month in (0, 13):
            self.assertRaises(ValueError, days_in, month, 2025)
