package main

import "testing"

func TestLinuxCasesPrintWhatCPythonDoes(t *testing.T) { eachScript(t, compareOutput(), "linux") }
