package table

import "time"

// A Calendar is the one by which a file's writer counted days.
type Calendar int

// The calendars.
const (
	Gregorian Calendar = iota // also before it began, as in ISO 8601
	Hybrid                    // Julian before 15 October 1582, as in java.sql.Date
)

const secondsInDay = 24 * 60 * 60

// Day turns a stored number of days since 1970 into that of the date which its writer meant.
func (c Calendar) Day(stored int64) int64 {
	const firstGregorian, julianMarchOfYear0 = -141427, -719470
	if c == Gregorian || stored >= firstGregorian {
		return stored
	}
	// A year that starts in March has its leap day last.
	days := stored - julianMarchOfYear0
	year := floorDiv(4*days+3, 1461)
	days -= floorDiv(1461*year, 4)
	return time.Date(int(year), time.March, 1+int(days), 0, 0, 0, 0, time.UTC).Unix() / secondsInDay
}

// Time is Day for a time.
func (c Calendar) Time(stored time.Time) time.Time {
	if c == Gregorian {
		return stored
	}
	day := floorDiv(stored.Unix(), secondsInDay)
	return time.Unix(stored.Unix()+(c.Day(day)-day)*secondsInDay, int64(stored.Nanosecond()))
}

func floorDiv(a, b int64) int64 { return (a - (a%b+b)%b) / b }
