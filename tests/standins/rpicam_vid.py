"""Stands in for `rpicam-vid` with a Camera Module 3. It takes its orders from files in the folder $STANDIN."""

import argparse
import json
import os
import sys
import time
from pathlib import Path

LISTING = """Available cameras
-----------------
0 : imx708 [4608x2592 10-bit RGGB] (/base/soc/i2c0mux/i2c@1/imx708@1a)
    Modes: 'SRGGB10_CSI2P' : 1536x864 [120.13 fps - (768, 432)/3072x1728 crop]
                             2304x1296 [56.03 fps - (0, 0)/4608x2592 crop]
                             4608x2592 [14.35 fps - (0, 0)/4608x2592 crop]
"""
METADATA = """ExposureTime=19994
AnalogueGain=2.000000
DigitalGain=1.050000
ColourGains=[ 1.900000, 1.600000 ]
AfState=2
LensPosition=1.400000
SensorTimestamp=1234567890

"""

parser = argparse.ArgumentParser(allow_abbrev=False)
for flag in ("--list-cameras", "-n", "--flush"):
    parser.add_argument(flag, action="store_true")
for option in ("--camera", "-t", "-q", "--width", "--height", "--shutter"):
    parser.add_argument(option, type=int)
for option in ("--framerate", "--gain", "--lens-position"):
    parser.add_argument(option, type=float)
for option in ("--codec", "--mode", "--awbgains", "--metadata", "--metadata-format", "-o"):
    parser.add_argument(option)
options = parser.parse_args()
folder = Path(os.environ["STANDIN"])

if options.list_cameras:
    print("No cameras available!" if (folder / "unplugged").exists() else LISTING)
    sys.exit()
if (folder / "busy").exists():
    sys.exit("ERROR: *** failed to acquire camera /base/soc/i2c0mux/i2c@1/imx708@1a ***")
with (folder / "calls").open("a") as calls:
    print(json.dumps(vars(options)), file=calls)

sent, parent = None, os.getppid()
while not (folder / "unplugged").exists() and os.getppid() == parent:
    picture = folder / "picture.jpg"
    stamp = picture.stat().st_mtime_ns
    if not (folder / "stalled").exists() and (stamp != sent or not (folder / "in_step").exists()):
        if options.metadata:
            with Path(options.metadata).open("a") as metadata:
                metadata.write(METADATA)
        with picture.open("rb") as file:
            sent = os.fstat(file.fileno()).st_mtime_ns
            sys.stdout.buffer.write(file.read())
        sys.stdout.flush()
    time.sleep(0.002 if (folder / "in_step").exists() else 0.01)
sys.exit("ERROR: Device timeout detected")
