package binfmt

import (
	"errors"
	"math"
	"strings"
)

// A Layout is a parsed struct format.
type Layout struct {
	Fields []Field
	Size   int // in bytes
	Values int // how many values it packs
}

// A Field is a run of equal items. Padding makes no field, and a string is one item.
type Field struct {
	Item
	Offset int
	Count  int
}

var errTooLong = errors.New("total struct size too long")

// Parse reads a format in the language of Python's struct module.
func Parse(format string) (Layout, error) {
	if strings.IndexByte(format, 0) >= 0 {
		return Layout{}, errors.New("embedded null character")
	}
	mode := byte('@')
	if format != "" && strings.IndexByte("@=<>!", format[0]) >= 0 {
		mode, format = format[0], format[1:]
	}
	var l Layout
	for {
		if format = strings.TrimLeft(format, " \t\n\v\f\r"); format == "" {
			return l, nil
		}
		count, rest, err := repeatCount(format)
		if err != nil {
			return Layout{}, err
		}
		it, ok := Native(rest[0])
		if mode != '@' {
			it, ok = standard(rest[0], mode == '>' || mode == '!')
		}
		if !ok {
			return Layout{}, errors.New("bad char in struct format")
		}
		if err := l.add(it, count, mode == '@'); err != nil {
			return Layout{}, err
		}
		format = rest[1:]
	}
}

// repeatCount splits the count off format. What is left is not empty.
func repeatCount(format string) (count int, rest string, err error) {
	for i, c := range []byte(format) {
		if c < '0' || c > '9' {
			if i == 0 {
				count = 1
			}
			return count, format[i:], nil
		}
		digit := int(c - '0')
		if count > (math.MaxInt-digit)/10 {
			return 0, "", errTooLong
		}
		count = count*10 + digit
	}
	return 0, "", errors.New("repeat count given without format specifier")
}

func (l *Layout) add(it Item, count int, aligned bool) error {
	offset := l.Size
	if aligned {
		offset += -offset & (it.alignment() - 1)
	}
	if offset < 0 || count > (math.MaxInt-offset)/it.Size {
		return errTooLong
	}
	l.Size = offset + count*it.Size
	if it.Kind == String || it.Kind == Pascal {
		it.Size, count = count, 1
	}
	if it.Kind != Padding && count > 0 {
		l.Fields = append(l.Fields, Field{it, offset, count})
		if l.Values += count; l.Values < 0 {
			return errTooLong
		}
	}
	return nil
}
