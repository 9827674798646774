package smtpclient

import (
	"bytes"
	"os"
	"runtime"
	"sync"
	"weak"

	"pepsi/internal/tempfile"
)

// maxSmall is the size up to which a message is sent from the memory that it came in.
const maxSmall = 64 << 10

// A parcel is a message that is ready to be sent. A large one has left the memory
// that it came in, which other mail may be waiting for while the server is slow.
type parcel struct {
	outline
	pieces  []*piece
	release func()
	err     error // of reading it back
}

// A piece is in memory or in a file with no name.
type piece struct {
	outline
	data []byte
	file *os.File // closed by the collector
}

func pack(content [][]byte, release func()) *parcel {
	p := &parcel{outline: outline{verbatim: true}, release: release}
	size := 0
	for _, data := range content {
		size += len(data)
	}
	moved, endsLine := size > maxSmall, true
	for _, data := range content {
		var next *piece
		switch {
		case len(data) == 0:
			continue
		case len(data) > writeChunk:
			if next = shelve(data); next.file == nil { // there is no room on disk
				next, moved = &piece{outline: next.outline, data: data}, false
			}
		case size > maxSmall:
			next = &piece{outline: outlineOf(data), data: bytes.Clone(data)}
		default:
			next = &piece{outline: outlineOf(data), data: data}
		}
		p.outline, p.pieces, endsLine = p.plus(next.outline), append(p.pieces, next), data[len(data)-1] == '\n'
	}
	p.verbatim = p.verbatim && endsLine
	if moved {
		release()
		p.release = func() {}
	}
	return p
}

// shelf has each large piece for as long as its original is in memory, so
// that a body is examined and written to its file once for all of its copies.
var shelf sync.Map // of *shelved, by place

type place struct {
	start weak.Pointer[byte]
	size  int
}

type shelved struct {
	once sync.Once
	piece
}

func shelve(data []byte) *piece {
	at := place{weak.Make(&data[0]), len(data)}
	found, _ := shelf.LoadOrStore(at, new(shelved))
	s := found.(*shelved)
	s.once.Do(func() {
		runtime.AddCleanup(&data[0], func(at place) { shelf.Delete(at) }, at)
		s.outline = outlineOf(data)
		s.file, _ = tempfile.Holding(data)
	})
	return &s.piece
}

// writeTo writes the parcel up to the final dot.
func (p *parcel) writeTo(c *conn) {
	if !p.verbatim {
		writeContent(c.out, p.chunks)
		return
	}
	write := func(chunk []byte) bool { _, err := c.out.Write(chunk); return err == nil }
	for _, piece := range p.pieces {
		switch {
		case piece.file == nil:
			write(piece.data)
		case c.tls == nil:
			c.sendFile(piece.file, piece.size)
		default:
			p.readBack(piece, write)
		}
	}
}

// chunks yields the message, or as much of it as can be read.
func (p *parcel) chunks(yield func([]byte) bool) {
	for _, piece := range p.pieces {
		if piece.file == nil && !yield(piece.data) || piece.file != nil && !p.readBack(piece, yield) {
			return
		}
	}
}

var chunkBuffers = sync.Pool{New: func() any { return new([writeChunk]byte) }}

func (p *parcel) readBack(piece *piece, yield func([]byte) bool) (more bool) {
	buffer := chunkBuffers.Get().(*[writeChunk]byte)
	defer chunkBuffers.Put(buffer)
	for at := int64(0); at < piece.size && p.err == nil; at += writeChunk {
		chunk := buffer[:min(writeChunk, piece.size-at)]
		if _, p.err = piece.file.ReadAt(chunk, at); p.err == nil && !yield(chunk) {
			return false
		}
	}
	return p.err == nil
}
