package plan

import (
	"fmt"

	"splittool/internal/render"
)

// An InputError says that the input was read, and is damaged, contradictory or past a limit.
type InputError string

func (e InputError) Error() string { return string(e) }

// Invalid returns an [InputError]. The arguments may hold any text from the input.
func Invalid(format string, args ...any) error {
	return InputError(render.Printable(fmt.Sprintf(format, args...)))
}

// An OptionError says that [Options] do not suit the input.
type OptionError string

func (e OptionError) Error() string { return string(e) }

// ErrSplitsUnused says that the input cannot take [Options.Splits].
const ErrSplitsUnused = OptionError("--splits applies only to a lineage document")
