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

// web is the seconds between two answers of a Flask application, from two workers that wrk keeps busy.
func (o options) web() pair {
	return pair{
		cpython: o.loadServer(o.cpython, "-m", "gunicorn", "shop:app", "--workers", "2", "--log-level", "error", "--bind"),
		subpy:   o.loadServer(o.subpy, "serve", "shop:app", "--workers", "2", "--addr"),
	}
}

var requestRate = regexp.MustCompile(`Requests/sec:\s*([\d.]+)`)

// loadServer runs a server whose last argument is to be its address.
func (o options) loadServer(program string, args ...string) sample {
	return func() (float64, error) {
		address, err := freeAddress()
		if err != nil {
			return 0, err
		}
		server := exec.Command(program, append(args, address)...)
		server.Env = append(os.Environ(), "PYTHONPATH=bench/web:"+os.Getenv("PYTHONPATH"))
		if err := server.Start(); err != nil {
			return 0, err
		}
		defer func() { _ = errors.Join(server.Process.Signal(os.Interrupt), server.Wait()) }() // its figure is taken by then

		url := "http://" + address + "/items/7?page=2"
		if err := awaitServer(url); err != nil {
			return 0, err
		}
		output, _, err := measure("wrk", "-t1", "-c16", "-d5s", url)
		match := requestRate.FindStringSubmatch(output)
		if err != nil || match == nil || strings.Contains(output, "Non-2xx") {
			return 0, errors.Join(err, fmt.Errorf("wrk printed:\n%s", output))
		}
		rate, err := strconv.ParseFloat(match[1], 64)
		return 1 / rate, err
	}
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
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
