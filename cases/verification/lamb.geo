// The mesh of lamb.toml: fine at the force, and coarser with the distance from it.
SetFactory("OpenCASCADE");
Box(1) = {-4000, -4500, -4500, 9000, 9000, 4500};
Physical Volume("ground") = {1};

Field[1] = MathEval;
Field[1].F = "80 + 0.13*Sqrt(x^2 + y^2 + 2*z^2)";
Background Field = 1;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.MeshSizeFromPoints = 0;
