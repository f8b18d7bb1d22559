package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/subpy/subpy/internal/algo/termtext"
	"github.com/subpy/subpy/stress"
)

// A savedFinding is a finding with the name of its schedule file, and the command that replays that.
type savedFinding struct {
	stress.Finding
	File    string `json:"schedule_file,omitempty"`
	Command string `json:"replay,omitempty"`
}

// present prints the report even if a file cannot be written, since the search may have been long.
func (c *stressCommand) present(report *stress.Report, subject string, isInterrupted bool) error {
	view := stress.View{Report: report, Subject: subject}
	view.Dir, _ = os.Getwd() // without it, names are absolute
	findings := make([]savedFinding, len(report.Findings))
	for i, f := range report.Findings {
		findings[i].Finding = f
		if file, err := c.save(f, report.Strategy != ""); err != nil {
			fmt.Fprintf(os.Stderr, "subpy stress: a schedule was not saved (choose a folder with --out): %s\n", termtext.Escape(err.Error()))
		} else {
			findings[i].File, findings[i].Command = file, c.replayCommand(file)
		}
		view.Commands = append(view.Commands, findings[i].Command)
	}
	var err error
	if c.wantsJSON {
		err = printJSON(struct {
			Findings []savedFinding `json:"findings"`
			*stress.Report
			Interrupted bool `json:"interrupted"`
		}{findings, report, isInterrupted})
	} else {
		_, err = fmt.Print(view)
	}
	return errors.Join(err, writeWith(c.html, view.WriteHTML), writeWith(c.sarif, view.WriteSARIF), c.writeRepro(report))
}

// save names a schedule's file by its content, so that runs and shards can share a folder.
func (c *stressCommand) save(f stress.Finding, isSearch bool) (file string, err error) {
	if c.replay != "" && !isSearch {
		return c.replay, nil
	}
	data, err := json.Marshal(f.Schedule)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(c.outDir, 0o777); err != nil {
		return "", err
	}
	sum := sha256.Sum256(data)
	file = filepath.Join(c.outDir, fmt.Sprintf("%s-%x.json", f.Kind, sum[:4]))
	return file, os.WriteFile(file, append(data, '\n'), 0o666)
}

func (c *stressCommand) replayCommand(file string) string {
	words := []string{"subpy", "stress", "--replay", file}
	for _, dir := range c.dirs {
		words = append(words, "--path", dir)
	}
	return termtext.Command(words...)
}

// writeWith does nothing if the file has no name.
func writeWith(file string, write func(io.Writer) error) error {
	if file == "" {
		return nil
	}
	var text bytes.Buffer
	if err := write(&text); err != nil {
		return err
	}
	return os.WriteFile(file, text.Bytes(), 0o666)
}

func (c *stressCommand) writeRepro(report *stress.Report) error {
	findings := slices.Concat(report.Findings, report.Accepted)
	if len(findings) == 0 {
		return nil
	}
	return writeWith(c.repro, func(w io.Writer) error {
		script, err := findings[0].Repro()
		if err == nil {
			_, err = io.WriteString(w, script)
		}
		return err
	})
}

func printJSON(value any) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := fmt.Print(termtext.EscapeJSON(text.String()))
	return err
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// A progressBar appears on stderr with the first progress. A failure to draw it does not matter.
type progressBar struct {
	bar      *progressbar.ProgressBar
	findings int
}

func (b *progressBar) show(p stress.Progress) {
	if b.bar == nil {
		b.bar = progressbar.NewOptions(cmp.Or(p.Total, -1), progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetWidth(24),
			progressbar.OptionSetDescription("0 found"), progressbar.OptionShowCount(),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	if p.Findings != b.findings {
		b.findings = p.Findings
		b.bar.Describe(fmt.Sprint(p.Findings, " found"))
	}
	_ = b.bar.Set(p.Done)
}

func (b *progressBar) clear() {
	if b.bar != nil {
		_ = b.bar.Clear()
	}
}
