package main

import "testing"

func TestLinuxCasesPrintWhatCPythonDoes(t *testing.T) { eachScript(t, plainly.compareOutput, "linux") }

func TestLinuxCasesPrintTheSameInCopies(t *testing.T) {
	inCopies(t, func(t *testing.T, w way) { eachScript(t, w.compareOutput, "linux") })
}
