package survey

import "strings"

// AppendHosts appends what survives of a record's hosts: its entry's, or else those in its body.
func (s *Survey) AppendHosts(dst []string, record int) []string {
	if entry := s.Records[record].Entry; entry >= 0 {
		return s.hosts.Append(dst, int(entry))
	}
	return append(dst, s.bodyHosts[record]...)
}

// detach copies strings out of the reader's buffer.
func detach(texts []string) []string {
	for i, text := range texts {
		texts[i] = strings.Clone(text)
	}
	return texts
}
