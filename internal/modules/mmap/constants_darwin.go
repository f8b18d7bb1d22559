package mmap

var systemConstants []constant
