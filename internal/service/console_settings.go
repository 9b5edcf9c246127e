package service

import "github.com/seatline/seatline/web/console"

func (r *replica) mountConsoleSettings(*console.Console) {}
