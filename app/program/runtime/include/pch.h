#pragma once

#include <stdafx.h>
