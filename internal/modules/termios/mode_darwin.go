package termios

import "golang.org/x/sys/unix"

// A word holds flags or a speed.
type word = uint64

const controlCount = len(unix.Termios{}.Cc)

func speeds(mode *unix.Termios) (input, output word) { return mode.Ispeed, mode.Ospeed }

func setSpeeds(mode *unix.Termios, input, output word) (valid bool) {
	mode.Ispeed, mode.Ospeed = input, output
	return true
}

var systemConstants = []constant{
	{"_POSIX_VDISABLE", 0xff}, {"FIONBIO", 0x8004667e},
	{"ALTWERASE", unix.ALTWERASE}, {"B14400", unix.B14400}, {"B28800", unix.B28800}, {"B7200", unix.B7200},
	{"B76800", unix.B76800}, {"NOKERNINFO", unix.NOKERNINFO}, {"ONOEOT", unix.ONOEOT}, {"OXTABS", unix.OXTABS},
	{"VDSUSP", unix.VDSUSP}, {"VSTATUS", unix.VSTATUS},
}
