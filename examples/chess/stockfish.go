package chess

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"
)

const (
	// stockfishNodes on one thread, from an empty hash table, give the same move under any load.
	stockfishNodes = 20_000
	stockfishWait  = 10 * time.Second
	keptProcesses  = 2
)

// installed finds Stockfish on the PATH, or where Debian puts it.
var installed = sync.OnceValue(func() *stockfish { return findStockfish("stockfish", "/usr/games/stockfish") })

// stockfish lends each move a process of its own, so no match waits for another's.
type stockfish struct {
	path string // empty if there is none
	idle chan *process
}

func findStockfish(names ...string) *stockfish {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return &stockfish{path: path, idle: make(chan *process, keptProcesses)}
		}
	}
	return &stockfish{}
}

// bestMove answers in coordinate notation.
func (s *stockfish) bestMove(fen string) (move string, err error) {
	if s.path == "" {
		return "", errors.New("stockfish is not on the PATH or in /usr/games; install it, and start again")
	}
	var p *process
	select {
	case p = <-s.idle:
	default:
		if p, err = startProcess(s.path); err != nil {
			return "", fmt.Errorf("start %s: %w", s.path, err)
		}
	}
	if move, err = p.ask(fen); err != nil {
		p.stop()
		return "", fmt.Errorf("ask %s: %w", s.path, err)
	}
	select {
	case s.idle <- p:
	default:
		p.stop()
	}
	return move, nil
}

// process speaks UCI. It ends with this program, when its input closes.
type process struct {
	cmd *exec.Cmd
	in  io.Writer
	out *bufio.Scanner
}

func startProcess(path string) (*process, error) {
	cmd := exec.Command(path)
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &process{cmd, in, bufio.NewScanner(out)}, cmd.Start()
}

func (p *process) ask(fen string) (string, error) {
	defer time.AfterFunc(stockfishWait, func() { _ = p.cmd.Process.Kill() }).Stop()
	if _, err := fmt.Fprintf(p.in, "ucinewgame\nposition fen %s\ngo nodes %d\n", fen, stockfishNodes); err != nil {
		return "", err
	}
	for p.out.Scan() {
		if words := strings.Fields(p.out.Text()); len(words) > 1 && words[0] == "bestmove" {
			return words[1], nil
		}
	}
	return "", fmt.Errorf("it stopped, or gave no move in %s", stockfishWait)
}

func (p *process) stop() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}
