<?xml version="1.0" encoding="UTF-8"?>
<CityModel xmlns="http://www.opengis.net/citygml/2.0" xmlns:gml="http://www.opengis.net/gml"
  xmlns:bldg="http://www.opengis.net/citygml/building/2.0" xmlns:uro="https://www.geospatial.jp/iur/uro/3.0">
<gml:boundedBy><gml:Envelope srsName="http://www.opengis.net/def/crs/EPSG/0/6697" srsDimension="3">
  <gml:lowerCorner>34.999 134.999 0</gml:lowerCorner><gml:upperCorner>35.001 135.001 45</gml:upperCorner>
</gml:Envelope></gml:boundedBy>
<cityObjectMember><bldg:Building gml:id="offices">
  <bldg:yearOfConstruction>1994</bldg:yearOfConstruction>
  <bldg:measuredHeight uom="m">44.8</bldg:measuredHeight>
  <bldg:storeysAboveGround>12</bldg:storeysAboveGround>
  <bldg:storeysBelowGround>2</bldg:storeysBelowGround>
  <bldg:lod0RoofEdge><gml:MultiSurface><gml:surfaceMember><gml:Polygon><gml:exterior><gml:LinearRing>
    <gml:posList>35.0000507 134.9997629 0 35.0001256 135.0001915 0 35.0003902 135.0001232 0 35.0003152 134.9996946 0 35.0000507 134.9997629 0</gml:posList>
  </gml:LinearRing></gml:exterior></gml:Polygon></gml:surfaceMember></gml:MultiSurface></bldg:lod0RoofEdge>
  <uro:buildingDetailAttribute><uro:BuildingDetailAttribute>
    <uro:buildingStructureType>604</uro:buildingStructureType>
  </uro:BuildingDetailAttribute></uro:buildingDetailAttribute>
</bldg:Building></cityObjectMember>
<cityObjectMember><bldg:Building gml:id="flats">
  <bldg:yearOfConstruction>1975</bldg:yearOfConstruction>
  <bldg:measuredHeight uom="m">18.1</bldg:measuredHeight>
  <bldg:storeysAboveGround>6</bldg:storeysAboveGround>
  <bldg:storeysBelowGround>0</bldg:storeysBelowGround>
  <bldg:lod0RoofEdge><gml:MultiSurface><gml:surfaceMember><gml:Polygon><gml:exterior><gml:LinearRing>
    <gml:posList>34.9996418 134.9995326 0 34.9997168 134.9999612 0 34.9998578 134.9999247 0 34.9997829 134.9994961 0 34.9996418 134.9995326 0</gml:posList>
  </gml:LinearRing></gml:exterior></gml:Polygon></gml:surfaceMember></gml:MultiSurface></bldg:lod0RoofEdge>
  <uro:buildingDetailAttribute><uro:BuildingDetailAttribute>
    <uro:buildingStructureType>603</uro:buildingStructureType>
  </uro:BuildingDetailAttribute></uro:buildingDetailAttribute>
</bldg:Building></cityObjectMember>
<cityObjectMember><bldg:Building gml:id="hall">
  <bldg:yearOfConstruction>0001</bldg:yearOfConstruction>
  <bldg:measuredHeight uom="m">11.5</bldg:measuredHeight>
  <bldg:storeysAboveGround>9999</bldg:storeysAboveGround>
  <bldg:storeysBelowGround>9999</bldg:storeysBelowGround>
  <bldg:lod0RoofEdge><gml:MultiSurface><gml:surfaceMember><gml:Polygon><gml:exterior><gml:LinearRing>
    <gml:posList>34.9996661 135.0001983 0 34.9997298 135.0005626 0 34.999959 135.0005033 0 34.9998953 135.000139 0 34.9996661 135.0001983 0</gml:posList>
  </gml:LinearRing></gml:exterior></gml:Polygon></gml:surfaceMember></gml:MultiSurface></bldg:lod0RoofEdge>
  <uro:buildingDetailAttribute><uro:BuildingDetailAttribute>
    <uro:buildingStructureType>611</uro:buildingStructureType>
  </uro:BuildingDetailAttribute></uro:buildingDetailAttribute>
</bldg:Building></cityObjectMember>
</CityModel>
