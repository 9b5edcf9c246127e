package service

import "github.com/seatline/seatline/web/console"

func (r *replica) mountConsoleOverview(*console.Console) {}
