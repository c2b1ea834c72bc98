package list

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"splittool/internal/run"
	"splittool/internal/shell"
	"splittool/internal/store"
)

// userOf returns the user whose .staging directory home holds. The local job runner adds a random
// number below 2^31 to the name, which is longer than the digits in a user's own name.
// An archive that starts at .staging does not say whose it is.
func userOf(home store.Place) string {
	if home.IsArchive() {
		return ""
	}
	name := home.Base()
	stem := strings.TrimRight(name, digits)
	if home.DiskPath() != "" && stem != "" && len(name)-len(stem) >= 8 {
		return stem
	}
	return name
}

// checkOwner makes the test that JobSubmissionFiles.getStagingDir makes at each submission.
func checkOwner(dir store.Place, info fs.FileInfo, user string) (note run.Finding, wrong bool) {
	owner := store.Owner(info)
	shortName, _, _ := strings.Cut(owner, "@")
	// The last test is for an owner whose name ends in digits, which userOf has taken off.
	if owner == "" || shortName == user || dir.Dir().Base() != user && strings.TrimRight(owner, digits) == user {
		return run.Finding{}, false
	}
	note = run.Finding{
		Code:    WrongOwner,
		Path:    dir.String(),
		Message: fmt.Sprintf("It is owned by %s, so %s cannot submit jobs.", owner, user),
		Error: fmt.Sprintf("The ownership on the staging directory %s is not as expected. It is owned by %s. "+
			"The directory must be owned by the submitter %s or %[3]s", dir.Path(), owner, user),
	}
	if dir.IsLocal() {
		note.Fix = "Give it back, as root. But if this is a copy, which loses its owner, list the original."
		note.Command = shell.Command{"chown", "-R", shell.Operand(user), shell.Operand(dir.String())}
	} else {
		// Hadoop's shell expands globs itself, whatever quotes they came in.
		literal := regexp.MustCompile(`[\\*?\[\]{}]`).ReplaceAllString(dir.String(), `\$0`)
		note.Fix = "Give it back, as the HDFS superuser."
		note.Command = shell.Command{"hdfs", "dfs", "-chown", "-R", shell.Operand(user), literal}
	}
	return note, true
}
