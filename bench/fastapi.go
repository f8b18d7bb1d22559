package main

// FastAPI takes its packages from STACK, where CPython has pydantic's compiled core.

import (
	"os"
	"os/exec"
)

const fastAPIShop = "fastapi_shop"

func (s server) withStack() server {
	return func(app, port string) *exec.Cmd {
		command := s(app, port)
		command.Env = withPackages(os.Getenv("STACK"))
		return command
	}
}

// validated compares the servers on a POST whose path, query, body and response are all validated.
func (o options) validated() pair {
	post := func(_ int, url string) (float64, error) {
		rate, err := load(url, loadTime, "--script", "bench/web/order.lua")
		return 1 / rate, err
	}
	return pair{
		cpython: server(o.uvicorn).withStack().sample(fastAPIShop+":app", post),
		subpy:   server(o.serve).withStack().sample(fastAPIShop+":app", post),
	}
}

// copyAndValidate goes through the command, which has pydantic's core. With one worker, making a copy, serving
// a request and closing it take turns. Unlike the fork, the copy also runs a lifespan and speaks HTTP.
func (o options) copyAndValidate() pair {
	inTurn := server(func(app, port string) *exec.Cmd {
		return exec.Command(o.subpy, "serve", app, "--isolate", "--workers", "1", "--warm", "/items/7?page=2", "--addr", loopback+":"+port)
	})
	return pair{
		cpython: printedNumber("env", "PYTHONPATH="+os.Getenv("STACK"), o.cpython, forksScript, "aserve", fastAPIShop, "200"),
		subpy:   inTurn.withStack().sample(fastAPIShop+":app", answerInterval),
	}
}
