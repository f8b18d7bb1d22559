package mmap

import "golang.org/x/sys/unix"

var systemConstants = []constant{{"MAP_POPULATE", unix.MAP_POPULATE}, {"MAP_STACK", unix.MAP_STACK}}
