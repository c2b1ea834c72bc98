package split

import (
	"cmp"
	"fmt"
	"strconv"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/crcfile"
	"splittool/internal/inputformat"
	"splittool/internal/render"
)

// Write writes both split files and a job.xml into an empty directory.
func (r *Result) Write(dir string) error {
	if r.Class == "" {
		return ErrCannotWrite
	}
	out, err := format.Create(dir)
	if err != nil {
		return err
	}
	err = format.Each(inputformat.NewSource(r.Splits, r.Class), out.Write)
	if err != nil {
		out.Discard()
		return err
	}
	return cmp.Or(out.Close(), r.writeConf(dir))
}

func (r *Result) writeConf(dir string) error {
	config := r.config.Clone()
	config.Set(conf.KeyMaps, strconv.Itoa(len(r.Splits)))
	config.Unset(conf.KeyJobDir) // the directory of another job
	file, err := crcfile.Create(dir, conf.JobFile)
	if err != nil {
		return err
	}
	return cmp.Or(config.WriteXML(file, config.Keys()), file.Close())
}

// OverLimit returns a warning if a job with a metainfo file of this size would not start, or else "".
func (r *Result) OverLimit(metaSize int64) string {
	limit := r.config.MetaLimit()
	if limit == 0 || metaSize <= limit {
		return ""
	}
	return fmt.Sprintf("the job would not start: job.splitmetainfo would have %s, and %s is %s",
		render.Count(metaSize, "byte"), conf.KeyMetaLimit, render.Number(limit))
}

// AdviceText spells the settings that were found for a number of maps.
func (r *Result) AdviceText(width int, paint render.Palette) string {
	text := paint.Bold(r.Title+" with these settings:") + "\n\n"
	for _, option := range render.Options(r.Advice.Offer) {
		text += render.Paragraph("  ", option, 0)
	}
	if r.Advice.Caution != "" {
		text += "\n" + render.Paragraph(paint.Warn("Note: "), r.Advice.Caution, width)
	}
	return text
}
