package page

import (
	"fmt"
	"math"
	"strconv"
	"time"
)

// Pictures give x as a share of their width and y in pixels. So they fit any screen, and their text keeps its size.
const plotHeight = 200

// An axis runs from 0 to a round number.
type axis struct {
	Title string
	Ticks []tick
	end   float64
}

type tick struct {
	At    float64 // from 0 to 1
	Label string
}

func height(share float64) int { return int(math.Round(plotHeight * (1 - share))) }

// share returns where a value lies, from 0 to 1.
func (a axis) share(value int64) float64 { return min(max(float64(value)/a.end, 0), 1) }

// newAxis has about five ticks, in a unit that its title names.
func newAxis(title string, largest int64, unit float64) axis {
	inUnits := max(float64(largest), 1) / unit
	step := math.Pow(10, math.Floor(math.Log10(inUnits/5)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if inUnits/(step*factor) <= 6 {
			step *= factor
			break
		}
	}
	step = max(step, 1/unit) // no value is finer than that
	steps := math.Ceil(inUnits / step)
	a := axis{Title: title, end: steps * step * unit}
	for i := 0.0; i <= steps; i++ {
		a.Ticks = append(a.Ticks, tick{i / steps, strconv.FormatFloat(i*step, 'g', 6, 64)})
	}
	return a
}

func timeAxis(title string, largestMS int64) axis {
	unit, name := time.Second, "seconds"
	switch {
	case largestMS >= (5 * time.Hour).Milliseconds():
		unit, name = time.Hour, "hours"
	case largestMS >= (5 * time.Minute).Milliseconds():
		unit, name = time.Minute, "minutes"
	}
	return newAxis(fmt.Sprintf("%s (%s)", title, name), largestMS, float64(unit.Milliseconds()))
}

func (s *stage) sizeAxis() axis {
	sizes, title := s.sizes, "Split size"
	if s.Splits == nil {
		title = "Share of the shuffle"
	}
	base, names := 1024.0, []string{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}
	if sizes.Unit != "bytes" {
		unit := map[bool]string{true: "units of its class", false: sizes.Unit}[sizes.Unit == "unknown"]
		base, names = 1000, []string{unit}
		for _, word := range []string{"thousands", "millions", "billions", "trillions"} {
			names = append(names, word+" of "+unit)
		}
	}
	power := 0
	for power < len(names)-1 && float64(sizes.Max) >= 2*math.Pow(base, float64(power+1)) {
		power++
	}
	return newAxis(title+" ("+names[power]+")", sizes.Max, math.Pow(base, float64(power)))
}
