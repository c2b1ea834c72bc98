package convert

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"splittool/format"
)

// A head is all of a document but its splits.
type head struct {
	format.Header
	splitTrailing, metaTrailing string
}

func newHead() head {
	return head{Header: format.Header{HasSplit: true, HasMeta: true, Count: -1, Classes: new(format.Classes)}}
}

// readHead makes a first pass over the document. Keys may come in any order, and the metainfo file
// starts with the count, so no split can be written before it.
func readHead(doc io.ReadSeeker, fallback *format.Classes) (h head, err error) {
	// Repeated keys within splits are caught when those are parsed.
	p, err := newParser(doc, jsontext.AllowDuplicateNames(true))
	if err != nil {
		return h, err
	}
	h = newHead()
	var problem error // held back, because a newer version explains any other
	err = p.eachKey(func(key string) (err error) {
		if key == "splits" {
			h.Count, err = p.countSplits()
			return err
		}
		value, err := p.next()
		if err != nil {
			return err
		}
		if err := h.set(key, value); err != nil && (problem == nil || key == "schema_version") {
			problem = under(err, key)
		}
		return nil
	})
	switch {
	case err != nil:
		return h, err
	case problem != nil:
		return h, problem
	case h.Count < 0:
		return h, errorAt(`missing key "splits"`)
	case h.NoLengths && !h.SingleFile:
		return h, errorAt(`only a "single_file" can be without lengths`, "no_lengths")
	case h.SingleFile && !h.HasSplit:
		return h, errorAt(`a "single_file" has no metainfo file`, "only")
	case h.SingleFile:
		h.HasMeta = false
	}
	if err := p.end(); err != nil {
		return h, err
	}
	for _, c := range fallback.Defined() {
		_ = h.Classes.Define(c.Name, c.Layout) // refused only where the document has its own
	}
	return h, nil
}

func (p *parser) countSplits() (count int, err error) {
	if err := p.open('[', "a list", "splits"); err != nil {
		return 0, err
	}
	more, err := p.more()
	for ; more; more, err = p.more() {
		if err := p.skip(); err != nil {
			return 0, err
		}
		count++
	}
	return count, err
}

func (h *head) set(key string, v *format.Field) (err error) {
	switch key {
	case "$schema":
	case "schema_version":
		if version, err := v.Integer(); err != nil || version != schemaVersion {
			return fmt.Errorf("expected %d, found %s: is the document from a newer splittool?", schemaVersion, v)
		}
	case "only":
		h.HasSplit, h.HasMeta = v.Text == format.SplitFile, v.Text == format.MetaFile
		if h.HasSplit == h.HasMeta {
			return fmt.Errorf("expected %q or %q", format.SplitFile, format.MetaFile)
		}
	case "single_file":
		h.SingleFile, err = asBool(v)
	case "no_lengths":
		h.NoLengths, err = asBool(v)
	case "split_header":
		h.SplitBytes, err = asHex(v)
	case "metainfo_header":
		h.MetaBytes, err = asHex(v)
	case "split_trailing":
		h.splitTrailing, err = asHex(v)
	case "metainfo_trailing":
		h.metaTrailing, err = asHex(v)
	case "layouts":
		return h.define(v)
	case "incomplete":
		return errors.New("the document was made from damaged files and lacks splits; " +
			"remove this key to build it anyway")
	case "index":
		return errors.New("these are rows of jsonl, which cannot be built; the document comes from --format json")
	case "rdds", "Event":
		return errors.New("this is a Spark lineage or event log, which has no splits; splittool plan reads it")
	default:
		return unknownKey(key, `"schema_version" and "splits"`)
	}
	return err
}

func (h *head) define(layouts *format.Field) error {
	if layouts.Kind != format.List {
		return errors.New("expected a list")
	}
	for i, entry := range layouts.Fields {
		given := map[string]string{}
		for _, f := range entry.Fields {
			if f.Kind == format.String {
				given[f.Name] = f.Text
			}
		}
		layout, ok := given["layout"]
		if !ok || given["class"] == "" || len(entry.Fields) != 2 {
			return errorAt(`expected an object of two strings, "class" and "layout"`, strconv.Itoa(i))
		}
		if err := h.Classes.Define(given["class"], layout); err != nil {
			return errorAt(err.Error(), strconv.Itoa(i))
		}
	}
	return nil
}

// readSplit fills in s from one element of "splits".
func (h *head) readSplit(s *format.Split, v *format.Field) error {
	if v.Kind != format.Struct {
		return errors.New(`expected an object with "class" and "fields"`)
	}
	*s = format.Split{Locations: s.Locations[:0], Inputs: s.Inputs[:0]}
	var hasClass, hasFields, hasOffset bool
	for i := range v.Fields {
		f := &v.Fields[i]
		var err error
		switch f.Name {
		case "class":
			s.Class, hasClass = f.Text, true
			if f.Kind != format.String {
				err = errors.New("expected a class name")
			}
		case "fields":
			s.Fields, hasFields = f.Fields, true
			if f.Kind != format.Struct {
				err = errors.New("expected an object")
			}
		case "raw_body":
			s.Body, err = asHex(f)
			s.Raw = true
		case "offset":
			s.Offset, err = f.Integer()
			hasOffset = true
		case "input_length":
			s.InputLength, err = f.Integer()
			s.HasLength = true
		case "locations":
			s.Locations, err = appendHosts(s.Locations, f)
		case "original_record":
			s.Record, err = asHex(f)
		case "original_entry":
			s.Entry, err = asHex(f)
		case "inputs":
			err = errors.New(`ranges alone cannot be built; a split needs "class" and "fields" in their place`)
		default:
			err = unknownKey(f.Name, `"class", "fields", "locations", "input_length" and "offset"`)
		}
		if err != nil {
			return under(err, f.Name)
		}
	}
	switch {
	case !h.HasSplit && (hasClass || hasFields || s.Raw):
		return errors.New(`a class and its fields would be lost, since the document is of "only" the metainfo file`)
	case !h.HasSplit && (!hasOffset || !s.HasLength):
		return errors.New(`an entry of a lone metainfo file needs "offset" and "input_length"`)
	case !h.HasSplit:
	case !h.HasEntries() && (len(s.Locations) > 0 || s.HasLength):
		return errors.New(`"locations" and "input_length" would be lost: remove the key "only" to build both files`)
	case !hasClass:
		return errors.New(`missing key "class"`)
	case hasFields && s.Raw:
		return errors.New(`expected "fields" or "raw_body", found both`)
	case !hasFields && !s.Raw:
		return errors.New(`missing key "fields"`)
	}
	return nil
}

func appendHosts(dst []string, list *format.Field) ([]string, error) {
	if list.Kind != format.List {
		return nil, errors.New("expected a list of host names")
	}
	for i := range list.Fields {
		if list.Fields[i].Kind != format.String {
			return nil, errorAt("expected a host name", strconv.Itoa(i))
		}
		dst = append(dst, list.Fields[i].Text)
	}
	return dst, nil
}

func asBool(f *format.Field) (bool, error) {
	if f.Kind != format.Bool {
		return false, errors.New("expected true or false")
	}
	return f.Int != 0, nil
}

func unknownKey(key, usual string) error {
	if key != strings.ToLower(strings.TrimSpace(key)) {
		return errors.New("unknown key; keys are in lower case, without spaces")
	}
	return errors.New("unknown key; the usual ones here are " + usual)
}
