package bench

import (
	"archive/zip"
	"errors"
	"io"
	"path"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/web/console"
)

// An exporter gives the files of what the visit's path names. Parts in a row with one name are one file.
type exporter func(v *console.Visit, replays bool, send func(name string, part []byte) error) error

var errSent = errors.New("the file has been sent")

// download sends one file. Whatever its kind, a browser only saves it.
func download(export exporter) console.Handler {
	return func(v *console.Visit) error {
		wanted, found := v.Param("*"), false
		return v.Download(path.Base(wanted), "application/octet-stream", func(w io.Writer) error {
			err := export(v, false, func(name string, part []byte) (err error) {
				if name == wanted {
					found = true
					_, err = w.Write(part)
				} else if found {
					err = errSent
				}
				return err
			})
			switch {
			case errors.Is(err, errSent):
				return nil
			case err == nil && !found:
				return fault.New(fault.NotFound, "these results have no such file")
			}
			return err
		})
	}
}

// archive sends the folder that `seatline bench` would write.
func archive(export exporter) console.Handler {
	return func(v *console.Visit) error {
		folder := v.Param("series") + v.Param("upload")
		return v.Download(folder+".zip", "application/zip", func(w io.Writer) error {
			out, last := zip.NewWriter(w), ""
			var file io.Writer
			err := export(v, v.Query("replays") != "", func(name string, part []byte) (err error) {
				if name != last {
					last = name
					if file, err = out.CreateHeader(&zip.FileHeader{Name: folder + "/" + name, Method: zip.Deflate, Modified: time.Now()}); err != nil {
						return err
					}
				}
				_, err = file.Write(part)
				return err
			})
			if err != nil {
				return err
			}
			return out.Close()
		})
	}
}
