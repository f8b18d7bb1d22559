package main

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A server returns the command that serves an application of bench/web, on a port of the loopback interface.
// It has two workers, unless it isolates requests.
type server func(app, port string) *exec.Cmd

const loopback = "127.0.0.1"

func (o options) gunicorn(app, port string) *exec.Cmd {
	return exec.Command(o.cpython, "-m", "gunicorn", app, "--workers", "2", "--log-level", "error", "--bind", loopback+":"+port)
}

func (o options) uvicorn(app, port string) *exec.Cmd {
	return exec.Command(o.cpython, "bench/run_uvicorn.py", app, loopback, port)
}

func (o options) serve(app, port string) *exec.Cmd {
	return exec.Command(o.subpy, "serve", app, "--workers", "2", "--addr", loopback+":"+port)
}

// A gauge measures a server that is running and warm.
type gauge func(pid int, url string) (float64, error)

// served compares an application under one of CPython's servers and under subpy serve.
func (o options) served(app string, reference server, measure gauge) pair {
	return pair{cpython: reference.sample(app, measure), subpy: server(o.serve).sample(app, measure)}
}

// isolated compares gunicorn, whose requests share its workers, with subpy serve --isolate as it comes, with no --warm.
func (o options) isolated(app string) pair {
	isolate := server(func(app, port string) *exec.Cmd {
		return exec.Command(o.subpy, "serve", app, "--isolate", "--addr", loopback+":"+port)
	})
	return pair{cpython: server(o.gunicorn).sample(app, answerInterval), subpy: isolate.sample(app, answerInterval)}
}

func (s server) sample(app string, measure gauge) sample {
	return func() (float64, error) {
		port, err := freePort()
		if err != nil {
			return 0, err
		}
		command := s(app, port)
		if command.Env == nil {
			command.Env = withPackages(os.Getenv("PYTHONPATH"))
		}
		if err := command.Start(); err != nil {
			return 0, err
		}
		defer func() { _ = errors.Join(command.Process.Signal(os.Interrupt), command.Wait()) }() // its figure is taken by then

		url := "http://" + loopback + ":" + port + "/items/7?page=2"
		if err := awaitServer(url); err != nil {
			return 0, err
		}
		if _, err := load(url, time.Second); err != nil { // the first answer does not show that both workers have started
			return 0, err
		}
		return measure(command.Process.Pid, url)
	}
}

// withPackages returns an environment in which Python finds bench/web and the packages on a path.
func withPackages(path string) []string { return append(os.Environ(), "PYTHONPATH=bench/web:"+path) }

const loadTime = 3 * time.Second

// answerInterval is the seconds between two answers under load.
func answerInterval(_ int, url string) (float64, error) {
	rate, err := load(url, loadTime)
	return 1 / rate, err
}

func memoryAfterLoad(pid int, url string) (float64, error) {
	if _, err := load(url, loadTime); err != nil {
		return 0, err
	}
	return proportionalSize(strconv.Itoa(pid))
}

var pssLine = regexp.MustCompile(`(?m)^Pss:\s*(\d+) kB`)

// proportionalSize adds up the PSS of a process and its descendants, in which a page that they share counts once. It needs Linux.
func proportionalSize(pid string) (float64, error) {
	rollup, err := os.ReadFile("/proc/" + pid + "/smaps_rollup")
	if err != nil {
		return 0, err
	}
	children, err := os.ReadFile("/proc/" + pid + "/task/" + pid + "/children")
	if err != nil {
		return 0, err
	}
	kilobytes, err := findNumber(pssLine, string(rollup))
	total := 1024 * kilobytes
	for child := range strings.FieldsSeq(string(children)) {
		size, childErr := proportionalSize(child)
		total, err = total+size, errors.Join(err, childErr)
	}
	return total, err
}

var requestRate = regexp.MustCompile(`Requests/sec:\s*([\d.]+)`)

// load keeps a server busy with wrk, and returns its answers a second.
func load(url string, duration time.Duration, options ...string) (float64, error) {
	printed, err := output("wrk", append(options, "-t1", "-c16", "-d"+duration.String(), url)...)
	if err != nil {
		return 0, err
	}
	if strings.Contains(printed, "Non-2xx") {
		return 0, fmt.Errorf("some requests failed:\n%s", printed)
	}
	return findNumber(requestRate, printed)
}

func findNumber(pattern *regexp.Regexp, text string) (float64, error) {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return 0, fmt.Errorf("nothing matches %s in:\n%s", pattern, text)
	}
	return strconv.ParseFloat(match[1], 64)
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", loopback+":0")
	if err != nil {
		return "", err
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}

func awaitServer(url string) (err error) {
	for range 100 {
		var response *http.Response
		if response, err = http.Get(url); err == nil {
			return response.Body.Close()
		}
		time.Sleep(100 * time.Millisecond)
	}
	return err
}
