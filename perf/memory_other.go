//go:build !linux

package main

import (
	"errors"
	"os"
)

func memoryMB(*os.Process) (float64, error) { return 0, errors.New("measuring a process needs Linux") }
