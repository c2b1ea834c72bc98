package orc

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Stripes name their writer's zone, and Windows and small containers have no rules for it.

	"splittool/internal/records/table"
)

// timestamps reads seconds since 2015 began in the writer's zone, and gives the time that the writer's clock showed.
// Instants count from 2015 in UTC.
func (s *stripe) timestamps(id uint64, isInstant bool) reader {
	zone := time.UTC
	if !isInstant {
		if zone = javaZone(s.zone); zone == nil {
			s.err = table.Unsupported(fmt.Sprintf("the writer's time zone, %q, is not known", s.zone))
			return appendNull
		}
	}
	epoch := time.Date(2015, time.January, 1, 0, 0, 0, 0, zone).Unix()
	seconds, fractions := s.signed(id, streamData), s.unsigned(id, streamSecondary)
	factors := [8]int64{1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}
	return func(out []byte) []byte {
		second, fraction := seconds.read()+epoch, fractions.read()
		nanos := fraction >> 3 * factors[fraction&7]
		if second < 0 && nanos >= int64(time.Millisecond) { // writers round milliseconds towards 1970
			second--
		}
		_, offset := time.Unix(second, 0).In(zone).Zone()
		return table.AppendTimestamp(out, s.calendar.Time(time.Unix(second+int64(offset), nanos)), isInstant)
	}
}

// javaZone finds a zone by the name that Java gives it, or returns nil. Old files name none, and are read as UTC.
func javaZone(name string) *time.Location {
	if name == "" || name == "UTC" || name == "GMT" {
		return time.UTC
	}
	if t, err := time.Parse("-07:00", strings.TrimPrefix(name, "GMT")); err == nil {
		_, offset := t.Zone()
		return time.FixedZone(name, offset)
	}
	for pair := range strings.FieldsSeq(shortZones) {
		if long, found := strings.CutPrefix(pair, name+"="); found {
			name = long
		}
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil
	}
	return zone
}

// shortZones are the names that only Java has.
const shortZones = `ACT=Australia/Darwin AET=Australia/Sydney AGT=America/Argentina/Buenos_Aires ART=Africa/Cairo
	AST=America/Anchorage BET=America/Sao_Paulo BST=Asia/Dhaka CAT=Africa/Harare CNT=America/St_Johns
	CST=America/Chicago CTT=Asia/Shanghai EAT=Africa/Addis_Ababa ECT=Europe/Paris IET=America/Indiana/Indianapolis
	IST=Asia/Kolkata JST=Asia/Tokyo MIT=Pacific/Apia NET=Asia/Yerevan NST=Pacific/Auckland PLT=Asia/Karachi
	PNT=America/Phoenix PRT=America/Puerto_Rico PST=America/Los_Angeles SST=Pacific/Guadalcanal VST=Asia/Ho_Chi_Minh`
