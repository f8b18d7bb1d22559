package termios

import "golang.org/x/sys/unix"

// A word holds flags or a speed.
type word = uint32

// controlCount is the C library's number of control characters, which is more than the kernel's.
const controlCount = 32

// speeds reads the one speed that serves both directions.
func speeds(mode *unix.Termios) (input, output word) {
	return mode.Cflag & unix.CBAUD, mode.Cflag & unix.CBAUD
}

func setSpeeds(mode *unix.Termios, input, output word) (valid bool) {
	mode.Cflag = mode.Cflag&^unix.CBAUD | output
	return (input|output)&^unix.CBAUD == 0
}

var systemConstants = []constant{
	{"_POSIX_VDISABLE", 0}, {"FIONBIO", 0x5421},
	{"B1000000", unix.B1000000}, {"B1152000", unix.B1152000}, {"B1500000", unix.B1500000}, {"B2000000", unix.B2000000},
	{"B2500000", unix.B2500000}, {"B3000000", unix.B3000000}, {"B3500000", unix.B3500000}, {"B4000000", unix.B4000000},
	{"B460800", unix.B460800}, {"B500000", unix.B500000}, {"B576000", unix.B576000}, {"B921600", unix.B921600},
	{"CBAUD", unix.CBAUD}, {"CBAUDEX", unix.CBAUDEX}, {"CIBAUD", unix.CIBAUD}, {"IUCLC", unix.IUCLC},
	{"OLCUC", unix.OLCUC}, {"TCFLSH", unix.TCFLSH}, {"TCGETA", unix.TCGETA}, {"TCGETS", unix.TCGETS},
	{"TCSBRK", unix.TCSBRK}, {"TCSBRKP", unix.TCSBRKP}, {"TCSETA", unix.TCSETA}, {"TCSETAF", unix.TCSETAF},
	{"TCSETAW", unix.TCSETAW}, {"TCSETS", unix.TCSETS}, {"TCSETSF", unix.TCSETSF}, {"TCSETSW", unix.TCSETSW},
	{"TCXONC", unix.TCXONC}, {"TIOCGICOUNT", unix.TIOCGICOUNT}, {"TIOCGLCKTRMIOS", unix.TIOCGLCKTRMIOS}, {"TIOCGSERIAL", unix.TIOCGSERIAL},
	{"TIOCGSOFTCAR", unix.TIOCGSOFTCAR}, {"TIOCINQ", unix.TIOCINQ}, {"TIOCLINUX", unix.TIOCLINUX}, {"TIOCMIWAIT", unix.TIOCMIWAIT},
	{"TIOCSERCONFIG", unix.TIOCSERCONFIG}, {"TIOCSERGETLSR", unix.TIOCSERGETLSR}, {"TIOCSERGETMULTI", unix.TIOCSERGETMULTI}, {"TIOCSERGSTRUCT", unix.TIOCSERGSTRUCT},
	{"TIOCSERGWILD", unix.TIOCSERGWILD}, {"TIOCSERSETMULTI", unix.TIOCSERSETMULTI}, {"TIOCSERSWILD", unix.TIOCSERSWILD}, {"TIOCSER_TEMT", unix.TIOCSER_TEMT},
	{"TIOCSLCKTRMIOS", unix.TIOCSLCKTRMIOS}, {"TIOCSSERIAL", unix.TIOCSSERIAL}, {"TIOCSSOFTCAR", unix.TIOCSSOFTCAR}, {"VSWTC", unix.VSWTC},
	{"XCASE", unix.XCASE}, {"XTABS", unix.XTABS},
}
