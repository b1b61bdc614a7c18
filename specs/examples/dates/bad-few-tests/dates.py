import calendar

def is_leap(year):
    return calendar.isleap(year)

def days_in(month, year):
    return calendar.monthrange(year, month)[1]

print(days_in(int(input("Month: ")), int(input("Year: "))))
