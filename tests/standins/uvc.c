/* Preloaded into a test's process, this answers the kernel's video calls on /dev/zero as a USB webcam would, so that
   OpenCV's own V4L2 code runs. It films the JPEG in $WEBCAM for as long as that exists, and prints what is set. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <linux/videodev2.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { BUFFERS = 4, BYTES = 1 << 20 };
static struct v4l2_pix_format format = {640, 480, V4L2_PIX_FMT_YUYV};
static void *buffers[BUFFERS];
static int camera = -1, next;

static int refuse(int why) { errno = why; return -1; }

static int range(struct v4l2_queryctrl *control) {
    if (control->id == V4L2_CID_EXPOSURE_AUTO) control->maximum = 3;
    else if (control->id == V4L2_CID_FOCUS_AUTO || control->id == V4L2_CID_AUTO_WHITE_BALANCE) control->maximum = 1;
    else return refuse(EINVAL);
    return 0;
}

static int set(struct v4l2_control *control) {
    if (control->id == V4L2_CID_EXPOSURE_AUTO && control->value != 1 && control->value != 3) return refuse(EINVAL);
    const char *other = control->id == V4L2_CID_FOCUS_AUTO ? "focus" : "white";
    dprintf(1, "%s=%d\n", control->id == V4L2_CID_EXPOSURE_AUTO ? "exposure" : other, control->value);
    return 0;
}

static int film(struct v4l2_buffer *buffer) {
    FILE *jpeg = fopen(getenv("WEBCAM"), "rb");
    if (!jpeg) return refuse(ENODEV);
    usleep(20000);
    buffer->index = next++ % BUFFERS;
    buffer->length = BYTES;
    /* Many webcams begin with empty frames, and send one now and then. */
    buffer->bytesused = next % 10 < 3 ? 0 : fread(buffers[buffer->index], 1, BYTES, jpeg);
    return fclose(jpeg);
}

int ioctl(int file, unsigned long request, void *argument) {
    if (_IOC_TYPE(request) != 'V')
        return ((int (*)(int, unsigned long, void *))dlsym(RTLD_NEXT, "ioctl"))(file, request, argument);
    if (access(getenv("WEBCAM"), F_OK)) return refuse(ENODEV);
    struct v4l2_format *wanted = argument;
    struct v4l2_buffer *buffer = argument;
    switch ((unsigned)request) {
    case VIDIOC_QUERYCAP:
        camera = file;
        ((struct v4l2_capability *)argument)->capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
        return 0;
    case VIDIOC_S_FMT:
        format = wanted->fmt.pix;
        if (format.pixelformat != V4L2_PIX_FMT_MJPEG) format.pixelformat = V4L2_PIX_FMT_YUYV;
        /* fall through */
    case VIDIOC_G_FMT: wanted->fmt.pix = format; return 0;
    case VIDIOC_REQBUFS: return 0;
    case VIDIOC_QUERYBUF: buffer->length = BYTES; buffer->m.offset = buffer->index * BYTES; return 0;
    case VIDIOC_STREAMON:
        next = 0;
        dprintf(1, "%.4s %ux%u\n", (char *)&format.pixelformat, format.width, format.height);
        return 0;
    case VIDIOC_DQBUF: return film(buffer);
    case VIDIOC_QUERYCTRL: return range(argument);
    case VIDIOC_S_CTRL: return set(argument);
    case VIDIOC_QBUF: case VIDIOC_STREAMOFF: case VIDIOC_S_PARM: case VIDIOC_G_PARM: return 0;
    default: return refuse(ENOTTY);
    }
}

void *mmap(void *at, size_t length, int access, int flags, int file, off_t offset) {
    if (file < 0 || file != camera || length != BYTES)
        return (void *)syscall(SYS_mmap, at, length, access, flags, file, offset);
    return buffers[offset / BYTES] = mmap(at, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

void *mmap64(void *, size_t, int, int, int, off_t) __attribute__((alias("mmap")));
