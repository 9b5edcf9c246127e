package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/alecthomas/kong"

	"github.com/seatline/seatline/internal/bench/results"
)

type benchCompareCmd struct {
	Results []string `arg:"" help:"Two or more folders of results, or their results.json."`
}

func (c *benchCompareCmd) Run(command *kong.Context) error {
	if len(c.Results) < 2 {
		return benchExit{errors.New("give two or more results to compare"), benchBroken}
	}
	var all []results.Labelled
	for _, path := range c.Results {
		read, err := readResults(path)
		if err != nil {
			return benchExit{err, benchBroken}
		}
		all = append(all, results.Labelled{Label: path, Summary: read})
	}
	sections, err := results.Compare(all)
	if err != nil {
		return benchExit{err, benchFailed}
	}
	fmt.Fprintf(command.Stdout, "All have the comparisonHash %s.\n", all[0].Series.ComparisonHash)
	printSections(command.Stdout, sections)
	return nil
}

// readResults reads a results.json, or the one in a folder.
func readResults(path string) (*results.Summary, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, results.ResultsFile)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, results.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	read, err := results.Read(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &read.Summary, nil
}
