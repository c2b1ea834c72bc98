package check

import (
	"bufio"
	"bytes"
	"io"

	"splittool/format"
	"splittool/internal/mapreduce/staging"
	"splittool/internal/run"
)

// headCause names what a file is, if it starts as something that often takes a split file's place.
func headCause(head []byte) string {
	starts := func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) }
	trimmed := bytes.TrimSpace(head)
	switch {
	case starts("\xff\xfe") || starts("\xfe\xff"):
		return " It is UTF-16 text: PowerShell's > redirect does that to binary output."
	case starts("\xef\xbb\xbf"):
		return " It starts with a byte order mark: an editor or PowerShell saved it as text."
	case bytes.Contains(head, []byte("RemoteException")):
		return " It is a WebHDFS error reply, saved under the file's name."
	case staging.OtherKind(head) != "":
		return " It is " + staging.OtherKind(head) + "."
	case bytes.HasPrefix(trimmed, []byte("<")) || starts("HTTP/"):
		return " It is a web page, probably a server's error page saved under the file's name."
	case bytes.HasPrefix(trimmed, []byte("{")):
		return " It is JSON: a server's error reply, or a document that splittool convert has yet to build."
	case starts("\x1f\x8b") || starts("PK\x03\x04"):
		return " It is compressed: unpack it first."
	case starts("crc\x00"):
		return " It is a .crc sidecar."
	case format.Identify(head) != "":
		return " It is a " + format.Identify(head) + " file."
	case bytes.Contains(head, []byte("\nMETA-SPL")) || bytes.Contains(head, []byte("\nSPL\x00")):
		return " The file follows some lines of text: log output was redirected along with it."
	case len(bytes.Trim(head, "\x00")) == 0:
		return " It is zeros, as after a power cut."
	}
	return ""
}

// explain adds to the first error since an earlier count of findings, if the file's bytes show that
// it was handled as text.
func (c *checker) explain(file *staging.File, since int) error {
	if file == nil || len(c.report.Findings) == since {
		return nil
	}
	f := &c.report.Findings[since]
	if f.Severity != run.Error || f.Code == format.BadHeader || f.Code == format.EmptyFile {
		return nil
	}
	r, err := file.Open()
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }()
	cause, err := textCause(r)
	if cause != "" {
		f.Message += cause
		f.Fix, f.Command = "Copy the file again, in binary mode.", nil
	}
	return err
}

func textCause(r io.Reader) (string, error) {
	var crlf, bareLF, replacements, otherHigh int
	in := bufio.NewReaderSize(r, 128<<10)
	for previous := rune(0); ; {
		next, size, err := in.ReadRune()
		switch {
		case err == io.EOF && crlf > 0 && bareLF == 0:
			return " Every byte 0a in the file follows a 0d: " +
				"line ends were converted in transit, as by FTP's ASCII mode or git's autocrlf.", nil
		case err == io.EOF && replacements > 0 && otherHigh == 0:
			return " Its bytes above 7f have become U+FFFD: it was read and saved as UTF-8 text.", nil
		case err == io.EOF || bareLF > 0 && otherHigh > 0:
			return "", nil
		case err != nil:
			return "", err
		case next == '\n' && previous == '\r':
			crlf++
		case next == '\n':
			bareLF++
		case next == '\uFFFD' && size == 3:
			replacements++
		case next == '\uFFFD':
			otherHigh++
		}
		previous = next
	}
}
