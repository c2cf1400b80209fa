#pragma once

// What Visual Studio puts into a new project.

#include <stdio.h>
#include <tchar.h>
