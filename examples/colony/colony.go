// Package colony embeds Seatline's example of a hosted game, so that `seatline dev --example colony` needs no files.
// The game itself is the TypeScript beside this file.
package colony

import "embed"

//go:generate go run ../../cmd/seatline types --out types.ts .

// Folder is the game's folder.
//
//go:embed manifest.json *.ts skills
var Folder embed.FS
