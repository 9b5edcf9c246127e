package service

import "github.com/seatline/seatline/web/console"

func (r *replica) mountConsoleSafety(*console.Console) {}
