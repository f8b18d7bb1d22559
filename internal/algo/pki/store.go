package pki

import "crypto/sha256"

// A Store is a Source in memory. Its zero value is empty.
type Store struct {
	All  Bundle // in the order of adding
	Size int    // roughly, in bytes of memory

	known        map[[sha256.Size]byte]bool
	certificates map[string][]*Certificate // by subject
	lists        map[string][]*List        // by issuer
}

// Add adds what the store does not have yet.
func (s *Store) Add(b Bundle) {
	if s.known == nil {
		s.known, s.certificates, s.lists = map[[sha256.Size]byte]bool{}, map[string][]*Certificate{}, map[string][]*List{}
	}
	for _, c := range b.Certificates {
		if name := c.Subject.canonical; s.admit(c.Raw, c.Size) {
			s.All.Certificates, s.certificates[name] = append(s.All.Certificates, c), append(s.certificates[name], c)
		}
	}
	for _, l := range b.Lists {
		if name := l.issuer.canonical; s.admit(l.Raw, l.Size) {
			s.All.Lists, s.lists[name] = append(s.All.Lists, l), append(s.lists[name], l)
		}
	}
}

func (s *Store) admit(der []byte, size int) bool {
	sum := sha256.Sum256(der)
	if s.known[sum] {
		return false
	}
	s.known[sum], s.Size = true, s.Size+size
	return true
}

// Certificates returns those with a subject. It never fails.
func (s *Store) Certificates(subject Name) ([]*Certificate, error) {
	return s.certificates[subject.canonical], nil
}

// Lists returns those from an issuer. It never fails.
func (s *Store) Lists(issuer Name) ([]*List, error) { return s.lists[issuer.canonical], nil }

// Clone returns a store with the same contents, which may be added to separately.
func (s *Store) Clone() (clone Store) {
	clone.Add(s.All)
	clone.Size = s.Size
	return clone
}
